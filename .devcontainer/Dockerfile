# ./warpbook fetches nvcc and the Python libraries on its first run, for x86-64 or Arm.
FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates clangd cmake g++ git libgtest-dev libgmock-dev ninja-build \
        nlohmann-json3-dev python3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash student
ENV LANG=C.UTF-8
