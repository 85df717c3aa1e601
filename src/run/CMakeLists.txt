spindrift_layer(run DEVICE
  SOURCES checkpoint.cpp filter_geometry.cpp listed_start.cpp mapped_start.cpp memory_use.cpp placement.cpp plateau.cpp print_queue.cpp
          profile_report.cpp progress.cpp run.cpp schedule.cpp steady_watch.cpp step_record.cpp
          stop_request.cpp system_dump.cpp
  PUBLIC spindrift::config spindrift::results
  PRIVATE spindrift::io spindrift::monitor spindrift::post nlohmann_json::nlohmann_json Threads::Threads)
