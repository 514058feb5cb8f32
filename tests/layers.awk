# Fails if a folder of lib/ includes from one that comes after it, or the tool from any of them.
BEGIN {
    count = split("core data model linalg infer stages io", folders)
    for (i = 1; i <= count; i++) rank[folders[i]] = i
}
/^#include "[a-z]+\// {
    split(FILENAME, own, "/")
    split($2, used, /["\/]/)
    if (used[2] in rank && (own[1] == "src" || rank[used[2]] > rank[own[2]])) {
        printf "%s:%d: may not include from lib/%s\n", FILENAME, FNR, used[2]
        broken = 1
    }
}
END { exit broken }
