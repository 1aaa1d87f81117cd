# Fetches a library's sources without root. FetchContent cannot do it: it stops at the first source
# that fails, and a university's machines often reach the distribution's mirror and nothing else.
set(WARPBOOK_DOWNLOADS ${CMAKE_SOURCE_DIR}/.warpbook/tools
    CACHE PATH "Where fetched libraries are kept")
# With no network, the packages or releases lie beside the Python wheels.
set(offline_folder "$ENV{WARPBOOK_WHEELS}")

# apt checks the package against the distribution's signed index.
function(warpbook_unpack_debian_package package folder)
  find_program(WARPBOOK_APT_GET apt-get)
  find_program(WARPBOOK_DPKG_DEB dpkg-deb)
  if(NOT WARPBOOK_APT_GET OR NOT WARPBOOK_DPKG_DEB)
    return()
  endif()
  if(offline_folder)
    file(GLOB archive "${offline_folder}/${package}_*.deb")
  else()
    execute_process(COMMAND ${WARPBOOK_APT_GET} download ${package}
                    WORKING_DIRECTORY ${folder} TIMEOUT 300 OUTPUT_QUIET ERROR_QUIET)
    file(GLOB archive ${folder}/${package}_*.deb)
  endif()
  if(archive)
    execute_process(COMMAND ${WARPBOOK_DPKG_DEB} --extract ${archive} ${folder}
                    RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
      file(REMOVE_RECURSE ${folder}/usr)
    endif()
  endif()
endfunction()

function(warpbook_unpack_release name url sha256 folder)
  if(offline_folder)
    get_filename_component(file_name ${url} NAME)
    set(url "file://${offline_folder}/${file_name}")
  endif()
  file(DOWNLOAD "${url}" ${folder}/archive STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
  list(GET status 0 failed)
  list(GET status 1 reason)
  if(NOT failed)
    file(SHA256 ${folder}/archive actual)
    if(actual STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT ${folder}/archive DESTINATION ${folder})
      return()
    endif()
    set(reason "its checksum is wrong")
  endif()
  message(FATAL_ERROR "${name} is not installed, and downloading ${url} failed: ${reason}. "
                      "Check the network, or install it with your package manager.")
endfunction()

# Sets `result` to the root of the library. That folder appears only when it is whole, so an
# interrupted download is simply done again.
function(warpbook_fetch result)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
                        "NAME;DEBIAN_PACKAGE;DEBIAN_ROOT;URL;SHA256;ARCHIVE_ROOT" "")
  set(root ${WARPBOOK_DOWNLOADS}/${arg_NAME})
  set(${result} ${root} PARENT_SCOPE)
  if(NOT EXISTS ${root})
    file(LOCK ${root}.lock GUARD FUNCTION)
  endif()
  if(EXISTS ${root})
    return()
  endif()

  message(STATUS "Fetching ${arg_NAME} into ${root}")
  set(partial ${root}.partial)
  file(REMOVE_RECURSE ${partial})
  file(MAKE_DIRECTORY ${partial})
  if(arg_DEBIAN_PACKAGE)
    warpbook_unpack_debian_package(${arg_DEBIAN_PACKAGE} ${partial})
  endif()
  if(arg_DEBIAN_PACKAGE AND EXISTS ${partial}/${arg_DEBIAN_ROOT})
    file(RENAME ${partial}/${arg_DEBIAN_ROOT} ${root})
  else()
    warpbook_unpack_release(${arg_NAME} ${arg_URL} ${arg_SHA256} ${partial})
    file(RENAME ${partial}/${arg_ARCHIVE_ROOT} ${root})
  endif()
  file(REMOVE_RECURSE ${partial})
endfunction()
