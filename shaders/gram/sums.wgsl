// The sums of a cell that is repaired.

// For the cosine: x·y, ‖x‖² and ‖y‖². The other functions have one sum, the first.
alias Sums = vec3<Value>;
