# Finds a host compiler that nvcc works with, by trying each. The grader runs this file as a script
# for each nvcc that it considers:
#
#   cmake -DNVCC=<nvcc> -DCXX=<c++> -P HostCompiler.cmake
#
# It prints the compiler, or fails with nvcc's complaint.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/NvccFlags.cmake)

function(warpbook_find_host_compiler result nvcc cxx)
  # Distributions wrap nvcc so that its default is an older GCC, which they install beside it.
  set(candidates ${cxx} default)
  get_filename_component(folder ${cxx} DIRECTORY)
  file(GLOB versioned ${folder}/g++-[0-9][0-9] /usr/bin/g++-[0-9][0-9])
  list(SORT versioned COMPARE FILE_BASENAME ORDER DESCENDING)
  list(APPEND candidates ${versioned})

  foreach(candidate IN LISTS candidates)
    warpbook_nvcc_flags(${nvcc} ${candidate})
    string(REGEX REPLACE "{(gpu_)?arch}" ${WARPBOOK_SIM_ARCH} flags "${WARPBOOK_FLAGS_SIM}")
    execute_process(COMMAND ${nvcc} ${WARPBOOK_FLAGS_COMMON} ${flags} -o ${CMAKE_BINARY_DIR}/probe.o
                            -c ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe.cu
                    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(NOT failed)
      set(${result} ${candidate} PARENT_SCOPE)
      return()
    elseif(NOT DEFINED complaint)
      string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" complaint "${log}\nerror: status ${failed}")
    endif()
  endforeach()
  message(FATAL_ERROR " ${nvcc} does not compile a kernel with ${cxx}: ${complaint}")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  warpbook_find_host_compiler(found ${NVCC} ${CXX})
  message(NOTICE ${found})
endif()
