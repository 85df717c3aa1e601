function(spindrift_app name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE spindrift::cli)
endfunction()

spindrift_app(spindrift spindrift.cpp)
spindrift_app(spindrift-ico spindrift_ico.cpp)
spindrift_app(spindrift-simple spindrift_simple.cpp)
spindrift_app(spindrift-pimple spindrift_pimple.cpp)
