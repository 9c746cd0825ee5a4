# A part of dist/check: checksums, sizes, glibc floors, linked libraries and Windows resources.
# shellcheck shell=bash disable=SC2154

(cd "$packages" && sha256sum --check --quiet SHA256SUMS)
ok "the checksums match"

# check_linux_program FILE MEGABYTES
check_linux_program() {
    local file=$scratch/$1 bytes glibc libraries
    bytes=$(stat -c %s "$file")
    ((bytes < $2 * 1000000)) || fail "$1 has $bytes bytes, which is not under $2 MB"
    glibc=$(readelf --version-info "$file" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
    printf '%s\n' "$glibc" "$glibc_floor" | sort -VC || fail "$1 needs glibc $glibc"
    libraries=$(readelf --dynamic "$file" | grep -oP 'NEEDED.*\[\K[^]]+')
    ! grep -vE '^(lib(c|m|dl|rt|pthread|util)\.so|ld-linux)' <<<"$libraries" || fail "$1 links more than glibc"
    ok "$1: $bytes bytes, glibc $glibc, links ${libraries//$'\n'/ }"
}

# check_windows_program FILE SUBSYSTEM
check_windows_program() {
    local file=$scratch/$windows_name/$1 headers resources
    (($(stat -c %s "$file") < 30000000)) || fail "$1 is not under 30 MB"
    headers=$(x86_64-w64-mingw32-objdump -p "$file")
    grep -q "^Subsystem.*Windows $2" <<<"$headers" || fail "$1 is not a $2 program"
    ! grep -iE 'DLL Name: (lib|opencl|vulkan|nvcuda)' <<<"$headers" || fail "$1 needs a DLL that Windows lacks"
    resources=$(x86_64-w64-mingw32-windres -J coff -i "$file")
    grep -q "\"ProductVersion\", \"$version" <<<"$resources" || fail "$1 has no version data"
    grep -q 'Type: group icon' <<<"$resources" || fail "$1 has no icon"
    ok "$1: $(stat -c %s "$file") bytes, a $2 program with an icon and version data"
}

check_linux_program "$linux_name/infercheck" 30
check_linux_program "$linux_name/infercheck-server" 12
check_linux_program "$arm_name/infercheck-server" 12
check_windows_program infercheck.exe CUI
check_windows_program infercheck-gui.exe GUI

for name in "$linux_name" "$windows_name"; do
    grep -q '^eframe ' "$scratch/$name/THIRD-PARTY-LICENSES.txt" || fail "$name lacks third-party licences"
done
ok "both archives hold third-party licences"
