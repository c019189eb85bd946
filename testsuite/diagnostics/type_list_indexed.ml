let primes = [2; 3]
let first = primes.(0)
