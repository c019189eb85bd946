let count = ref 0
let reset () : unit = !count = 0
