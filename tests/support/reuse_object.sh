#!/bin/sh
# A compiler launcher: reuse_object.sh BUILD COMPILER ARGUMENTS... copies the object that BUILD has made already.
build=$1
shift
previous=
for argument; do
  if [ "$previous" = -o ] && [ -f "$build/$argument" ]; then exec cp "$build/$argument" "$argument"; fi
  previous=$argument
done
exec "$@"
