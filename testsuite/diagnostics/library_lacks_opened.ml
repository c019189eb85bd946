open Domain

let worker = spawn ignore
