libreward_stage(graph SOURCES features.cpp walk.cpp)
