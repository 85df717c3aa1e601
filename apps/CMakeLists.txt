function(spindrift_app name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE spindrift::cli)
  # A path that is left to be rewritten ends in an empty entry, which means the working directory.
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

spindrift_app(spindrift spindrift.cpp)
spindrift_app(spindrift-ico spindrift_ico.cpp)
spindrift_app(spindrift-simple spindrift_simple.cpp)
spindrift_app(spindrift-pimple spindrift_pimple.cpp)
spindrift_app(spindrift-dns spindrift_dns.cpp)
