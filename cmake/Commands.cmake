# How CUDA sources are compiled and linked for each back end. The grader reads these commands from
# toolchain.json, so this file is their only description.
#
# {arch} is the architecture that the code targets, such as 75, and {card} is that of the card.
set(WARPBOOK_FLAGS_COMMON -std=c++17 -ccbin ${CMAKE_CXX_COMPILER} -cudart none -Xcompiler=-fPIC)
set(WARPBOOK_SIM_ARCH 90) # The compute capability of the simulated GPU.
# Plain PTX to run, machine code for its register counts, and host code that reports its accesses.
# With DWARF 5, some versions of addr2line name the wrong file for a file's first function.
set(WARPBOOK_FLAGS_SIM
    -O1 -lineinfo --no-compress
    -gencode=arch=compute_{arch},code=compute_{arch}
    -gencode=arch=compute_{arch},code=sm_${WARPBOOK_SIM_ARCH}
    -Xcompiler=-gdwarf-4,-g1,-fno-optimize-sibling-calls,-fsanitize=thread)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The host's memcpy calls and volatile flags must show as what they are.
  list(APPEND WARPBOOK_FLAGS_SIM
       -include ${PROJECT_SOURCE_DIR}/harness/sim/runtime/host/redirect_copies.h
       -Xcompiler=-fno-builtin-memcpy,-fno-builtin-memset,-U_FORTIFY_SOURCE
       -Xcompiler=--param=tsan-distinguish-volatile=1,--param=tsan-instrument-func-entry-exit=0)
endif()
# The optimiser deletes some bad accesses, so small cases also run from unoptimised PTX.
set(WARPBOOK_FLAGS_DEBUG_PTX -G -arch=compute_{arch})
# Machine code for the card, since a driver older than nvcc cannot compile its PTX.
set(WARPBOOK_FLAGS_GPU -O2 -lineinfo -gencode=arch=compute_{arch},code=sm_{card})

set(nvcc ${WARPBOOK_NVCC} ${WARPBOOK_FLAGS_COMMON})
set(link ${CMAKE_CXX_COMPILER} -pthread ${WARPBOOK_SANITIZER_FLAGS} {objects} {extra} -o {output})
get_filename_component(cudart_folder ${WARPBOOK_CUDART} DIRECTORY)

set(command_compile_sim ${nvcc} ${WARPBOOK_FLAGS_SIM} {extra} -c {source} -o {object})
set(command_compile_gpu ${nvcc} ${WARPBOOK_FLAGS_GPU} {extra} -c {source} -o {object})
set(command_debug_ptx ${nvcc} ${WARPBOOK_FLAGS_DEBUG_PTX} {extra} -ptx {source} -o {output})
# Without -Bsymbolic, a namesake in the harness would silently replace an answer's own helper.
set(command_link_answer ${link} -shared -Wl,-Bsymbolic -Xlinker -rpath=${cudart_folder})
set(command_link_program_sim ${link} ${PROJECT_BINARY_DIR}/lib/libwarpbook_sim.so
    -Xlinker -rpath=${PROJECT_BINARY_DIR}/lib)
set(command_link_program_gpu ${link} ${WARPBOOK_CUDART} -Xlinker -rpath=${cudart_folder})

# warpbook_command(<variable> <name> [<placeholder> <value>]...): a command with its blanks filled.
function(warpbook_command variable name)
  set(command ${command_${name}})
  cmake_parse_arguments(PARSE_ARGV 2 blank "" "source;object;output;arch;card" "objects;extra")
  foreach(placeholder source object output arch card objects extra)
    string(REPLACE "{${placeholder}}" "${blank_${placeholder}}" command "${command}")
  endforeach()
  set(${variable} ${command} PARENT_SCOPE)
endfunction()

function(warpbook_json_string variable text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  set(${variable} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(warpbook_write_toolchain)
  set(json "{\"format\": 1, \"libraries\": {}, \"commands\": {}}")
  set(fields nvcc cuda_root cuda_include cuda_version)
  set(values ${WARPBOOK_NVCC} ${cuda_root} ${WARPBOOK_CUDA_INCLUDE} ${WARPBOOK_CUDA_VERSION})
  foreach(field value IN ZIP_LISTS fields values)
    warpbook_json_string(quoted "${value}")
    string(JSON json SET "${json}" ${field} "${quoted}")
  endforeach()
  foreach(library cublas cufft)
    set(quoted null)
    if(WARPBOOK_LIBRARY_${library})
      warpbook_json_string(quoted "${WARPBOOK_LIBRARY_${library}}")
    endif()
    string(JSON json SET "${json}" libraries ${library} "${quoted}")
  endforeach()
  foreach(name compile_sim compile_gpu debug_ptx link_answer link_program_sim link_program_gpu)
    set(arguments "")
    foreach(argument IN LISTS command_${name})
      warpbook_json_string(quoted "${argument}")
      list(APPEND arguments "${quoted}")
    endforeach()
    list(JOIN arguments ", " arguments)
    string(JSON json SET "${json}" commands ${name} "[${arguments}]")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/toolchain.json CONTENT "@json@\n" @ONLY)
endfunction()

warpbook_write_toolchain()
