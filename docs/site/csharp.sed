# What Doxygen cannot read in C#. A whole file is one line here.

# A constructor that calls another and has an expression for its body.
s/: (this|base)\([^;{]*\)(\s*)=>/\2=>/g
# It would show these as protected.
s/private protected/private/g
