type shape = Circle | Square

let corners = function Circle -> 0 | Sqaure -> 4
