# The toolchain file of scripts/test-arm: builds for 64-bit Arm, and runs tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# qemu finds Arm's C library through QEMU_LD_PREFIX, which the script sets.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
# An installed GoogleTest is built for this machine, so take its sources instead.
set(CMAKE_DISABLE_FIND_PACKAGE_GTest ON)
# Left to choose, the build would try nvcc before the script has told it where its headers are.
set(WARPBOOK_NVCC_HOST_COMPILER ${CMAKE_CXX_COMPILER} CACHE STRING "")
