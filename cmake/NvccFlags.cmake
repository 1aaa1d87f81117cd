# The flags that nvcc gets for each back end.
set(WARPBOOK_SIM_ARCH 90)  # The compute capability of the simulated GPU.

# Sets WARPBOOK_FLAGS_*. `host_compiler` is a path, or `default` for the one that nvcc picks itself.
# {arch} is the architecture that the code targets, such as 90 or 90a, and {gpu_arch} is that of
# the machine code.
function(warpbook_nvcc_flags nvcc host_compiler)
  set(common -std=c++20 -cudart none -Xcompiler=-fPIC)
  list(APPEND common -Xcompiler=-Wno-deprecated)  # Of `+=` on a volatile, as in dialects.py.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    # A plain char is unsigned on Arm, in kernels too. A verdict must not depend on the processor.
    list(APPEND common -Xcompiler=-fsigned-char -Xcicc=--signed_chars -Xcudafe=--signed_chars)
  endif()
  if(NOT host_compiler STREQUAL "default")
    list(APPEND common -ccbin ${host_compiler})
  endif()
  # Searched after the toolkit's own headers, which may lack those of cuBLAS and cuFFT.
  get_filename_component(book ${CMAKE_CURRENT_FUNCTION_LIST_DIR} DIRECTORY)
  set(stand_ins -isystem ${book}/harness/sim/libraries/include)
  # Plain PTX to run, machine code for its register counts, and host code that reports its accesses.
  # With DWARF 5, some versions of addr2line name the wrong file for a file's first function.
  set(sim -O1 -lineinfo --no-compress -gencode=arch=compute_{arch},code=compute_{arch}
      -gencode=arch=compute_{arch},code=sm_{gpu_arch}
      -Xcompiler=-gdwarf-4,-g1,-fno-optimize-sibling-calls,-fsanitize=thread)
  execute_process(COMMAND ${nvcc} ${common} -x c++ -E -Xcompiler=-dM /dev/null
                  OUTPUT_VARIABLE macros ERROR_QUIET)
  if(NOT macros MATCHES "#define __clang__")
    # The host's memcpy calls and volatile flags must show as what they are.
    list(APPEND sim -include ${book}/harness/sim/runtime/host/redirect_copies.h
         -Xcompiler=-fno-builtin-memcpy,-fno-builtin-memset,-U_FORTIFY_SOURCE
         -Xcompiler=--param=tsan-distinguish-volatile=1,--param=tsan-instrument-func-entry-exit=0)
  endif()
  set(WARPBOOK_FLAGS_COMMON ${common} PARENT_SCOPE)
  set(WARPBOOK_FLAGS_SIM ${sim} ${stand_ins} PARENT_SCOPE)
  # The optimiser deletes some bad accesses, so small cases also run from unoptimised PTX.
  set(WARPBOOK_FLAGS_DEBUG_PTX -G -arch=compute_{arch} ${stand_ins} PARENT_SCOPE)
  # Machine code for the GPU, since a driver older than nvcc cannot compile its PTX.
  set(WARPBOOK_FLAGS_GPU -O2 -lineinfo -gencode=arch=compute_{arch},code=sm_{gpu_arch} PARENT_SCOPE)
endfunction()
