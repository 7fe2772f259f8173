find_package(SQLite3 REQUIRED)

libreward_stage(embedding
  SOURCES disk_cache.cpp embedder.cpp workers.cpp
  USES reward_encoder Boost::headers Threads::Threads
       $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>)
