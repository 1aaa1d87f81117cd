# Writes into `folder` what the runtime takes from the toolkit's own headers:
#   refusals.cpp     a weak stand-in for every API function, which refuses it by name; the functions
#                    that the simulator implements replace theirs when the library is linked
#   error_names.inc  the name of every error
function(warpbook_generate_from_cuda_headers folder)
  set(api_header ${WARPBOOK_CUDA_INCLUDE}/cuda_runtime_api.h)
  set(types_header ${WARPBOOK_CUDA_INCLUDE}/driver_types.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${api_header} ${types_header})

  file(READ ${api_header} api)
  set(name "cuda[A-Za-z0-9_]+")
  string(REGEX MATCHALL "CUDARTAPI +${name}|_API_PT(DS|SZ)\\(${name}|${name}_v[0-9]" symbols "${api}")
  list(TRANSFORM symbols REPLACE "^CUDARTAPI +" "")
  list(TRANSFORM symbols REPLACE "^_API_PTDS\\((.+)" "\\1_ptds")
  list(TRANSFORM symbols REPLACE "^_API_PTSZ\\((.+)" "\\1_ptsz")
  list(REMOVE_DUPLICATES symbols)
  set(refusals "namespace warpbook::sim::runtime { int refuse_call(const char* name); }\n")
  foreach(symbol IN LISTS symbols)
    string(REGEX REPLACE "_.*" "" shown ${symbol})
    string(APPEND refusals "extern \"C\" __attribute__((weak)) int ${symbol}() "
                           "{ return warpbook::sim::runtime::refuse_call(\"${shown}\"); }\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/refusals.cpp CONTENT "${refusals}" @ONLY)

  file(READ ${types_header} types)
  string(REGEX MATCHALL "\n +cuda(Success|Error[A-Za-z0-9]+) += " errors "${types}")
  list(TRANSFORM errors REPLACE "\n +(${name}) += " "{\\1, \"\\1\"},\n")
  list(JOIN errors "" errors)
  file(CONFIGURE OUTPUT ${folder}/error_names.inc CONTENT "${errors}" @ONLY)
endfunction()
