spindrift_layer(ranks
  SOURCES binding.cpp blocks.cpp communicator.cpp ghost_plan.cpp launch.cpp node_memory.cpp
  PUBLIC spindrift::core Threads::Threads)

if(SPINDRIFT_MPI)
  target_sources(spindrift_ranks PRIVATE mpi.cpp scotch.cpp)
  target_link_libraries(spindrift_ranks PRIVATE MPI::MPI_CXX PTScotch::PTScotch)
  if(SPINDRIFT_BACKEND MATCHES "cuda|hip")
    string(TOUPPER ${SPINDRIFT_BACKEND} gpu)
    set_source_files_properties(mpi.cpp PROPERTIES COMPILE_DEFINITIONS SPINDRIFT_${gpu})
  endif()
  # Never linked: this only keeps the other implementation compiling.
  add_library(spindrift_without_mpi OBJECT without_mpi.cpp)
  target_link_libraries(spindrift_without_mpi PRIVATE spindrift::ranks)
else()
  target_sources(spindrift_ranks PRIVATE without_mpi.cpp)
endif()
