# shellcheck shell=bash
# The C SDK: the headers, the examples, each platform's libraries, and the files by which CMake and pkg-config find them.

# What the static library needs from the system.
declare -A SYSTEM_LIBRARIES=(
    ["linux-x64"]='-lpthread -ldl -lm -lrt -lutil'
    ["win-x64"]='-lws2_32 -lwinmm -lntdll -luserenv -ldbghelp'
    ["osx"]='-lm'
    ["ios-arm64"]='-lm'
)

# fill TEMPLATE VERSION [PLATFORM]
fill() {
    local platform script="s/@VERSION@/$2/g; s/@SYSTEM_LIBRARIES@/${SYSTEM_LIBRARIES[${3:-none}]:-}/"
    for platform in "${!SYSTEM_LIBRARIES[@]}"; do
        script+="; s/@SYSTEM_LIBRARIES $platform@/${SYSTEM_LIBRARIES[$platform]}/"
    done
    sed "$script" "bindings/c/package/$1.in"
}

# assemble_c_sdk FOLDER VERSION
assemble_c_sdk() {
    local folder name
    mkdir -p "$1"/{examples,include,lib/cmake/Tickwire}
    cp "${stage:?}"/licences/all/* "$1"
    cp include/tickwire{,_ops}.h "$1/include"
    cp bindings/c/*.[ch] "$1/examples"
    for name in TickwireConfig.cmake TickwireConfigVersion.cmake; do
        fill $name "$2" >"$1/lib/cmake/Tickwire/$name"
    done
    cp -R "$stage"/natives/* "$1/lib"
    for name in "$stage"/natives/*; do
        name=${name##*/} folder=$1/lib/${name##*/}
        mkdir "$folder/pkgconfig"
        if [[ $name != ios-* ]]; then
            fill tickwire.pc "$2" >"$folder/pkgconfig/tickwire.pc"
        fi
        if compgen -G "$folder/*tickwire_ops.*" >/dev/null; then
            fill tickwire-ops.pc "$2" >"$folder/pkgconfig/tickwire-ops.pc"
        fi
        if [[ -f $folder/libtickwire_native.a ]]; then
            fill tickwire-static.pc "$2" "$name" >"$folder/pkgconfig/tickwire-static.pc"
        fi
    done
}
