open Unix

let host = gethostname ()
