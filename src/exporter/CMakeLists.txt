spindrift_layer(exporter
  SOURCES export_case.cpp fields.cpp fluid.cpp foam_text.cpp settings.cpp sources.cpp
  PUBLIC spindrift::core
  PRIVATE spindrift::config spindrift::io spindrift::post spindrift::results)
target_compile_options(spindrift_exporter PRIVATE -O1)
