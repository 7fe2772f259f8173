libreward_stage(alignment SOURCES alignment.cpp)
