# Headers only, so the folder is exposed as spindrift_layer would, but on an interface library.
set(include_root "${PROJECT_BINARY_DIR}/include/settings")
file(MAKE_DIRECTORY "${include_root}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/settings" SYMBOLIC)

add_library(spindrift_settings INTERFACE)
add_library(spindrift::settings ALIAS spindrift_settings)
target_include_directories(spindrift_settings INTERFACE "${include_root}")
target_link_libraries(spindrift_settings INTERFACE spindrift::expression)
