# cmake -DROOT=libreward -DFILES=a;b -DOUTPUT=code_hash.cpp -P code_hash.cmake
set(hashes "")
foreach(name ${FILES})
  file(SHA256 ${ROOT}/${name} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "namespace libreward {\nextern const char* const code_hash = \"${hash}\";\n}\n")
