# Cuts the output of `go test -v` down to the packages' closing lines and what
# failed or skipped tests said. Exits 1 if a test was skipped.

# A test's output follows the last line that named it.
/^=== (RUN|CONT|NAME|PAUSE) / { test = $3; next }
/^ *--- PASS: / { passed++; test = ""; delete said[$3]; next }
/^ *--- (FAIL|SKIP): / { skipped += $2 == "SKIP:"; test = ""; print; printf "%s", said[$3]; delete said[$3]; next }
/^PASS$/ { next }

# What is left belongs to tests that a crash or a timeout cut short.
/^(ok|FAIL|\?) *\t/ {
    if ($1 == "FAIL") for (name in said) printf "%s", said[name]
    split("", said); test = ""; print; fflush(); next
}
test != "" { said[test] = said[test] $0 "\n"; next }
{ print }

END {
    printf "%d tests and subtests passed, %d skipped\n", passed, skipped
    exit skipped > 0
}
