# Prints how the pin of each declaration of navbake.h starts in c/released.c.

/^ *\/\// { next }
/^typedef struct/ { type = $3; print "SIZE(" type ","; next }
/^}/ { type = "" }
type != "" { member = $NF; gsub(/[*;]/, "", member); print "MEMBER(" type ", " member "," }
/^    NB_/ { print "VALUE(" $1 "," }
/^typedef/ && match($0, /Nb[A-Za-z]+[;)]/) { print "TYPE(" substr($0, RSTART, RLENGTH - 1) "," }
match($0, /nb_[a-z_]+\(/) { print "FUNCTION(" substr($0, RSTART, RLENGTH - 1) "," }
