# What Doxygen cannot read in the C++ headers.

# A function's name in parentheses.
s/>\(check\)\(/> check(/
# A specialisation of one of the standard library's variables.
s/^inline constexpr bool std::ranges::.*/;/
# Friends, which it links to but leaves out. The operators among them are worth showing.
s/^ *friend (class|struct) .*//
s/^( *)friend /\1non_member /
