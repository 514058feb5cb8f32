# Fails if a folder of lib/ includes from one that comes after it, or the tool from any of them.
BEGIN {
    count = split("core data model layout linalg paper fit start search stages describe keep io/text io", folders)
    for (i = 1; i <= count; i++) rank[folders[i]] = i
}
function folder(path) {
    sub(/^lib\//, "", path)
    sub(/\/[^\/]*$/, "", path)
    return path
}
/^#include "[a-z]+\// {
    split($2, quoted, "\"")
    used = folder(quoted[2])
    if (used in rank && (FILENAME ~ /^src/ || rank[used] > rank[folder(FILENAME)])) {
        printf "%s:%d: may not include from lib/%s\n", FILENAME, FNR, used
        broken = 1
    }
}
END { exit broken }
