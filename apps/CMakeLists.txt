function(spindrift_app name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE spindrift::cli)
endfunction()

spindrift_app(spindrift spindrift.cpp)
spindrift_app(spindrift-ico spindrift_ico.cpp)
