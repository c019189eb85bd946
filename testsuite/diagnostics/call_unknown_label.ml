let scale ~factor x = factor * x
let six = scale ~facter:2 3
