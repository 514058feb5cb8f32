# Prints the logs of the Check programs and of pytest, and adds them up. A program that exits badly with no failed
# test, as after a sanitizer's report, counts as one failure.
FNR == 1 { failed_here = 0 }
{ print }
/^[0-9]+%: Checks: / {
    failed_here += $5 + $7
    failed += $5 + $7
    passed += $3 - $5 - $7
}
/^[0-9]+ [a-z]+.* in [0-9.]+s/ {
    for (i = 2; i <= NF; i += 2) {
        if ($i ~ /^passed/) passed += $(i - 1)
        if ($i ~ /^(failed|error)/) failed_here += $(i - 1)
    }
    failed += failed_here
}
/ exited with status [0-9]+$/ && !failed_here { failed++ }
END {
    printf "%d passed, %d failed\n", passed, failed
    exit failed > 0 || passed == 0
}
