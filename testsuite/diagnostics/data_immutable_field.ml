type counter = { count : int }

let bump counter = counter.count <- counter.count + 1
