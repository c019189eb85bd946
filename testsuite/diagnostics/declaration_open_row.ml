type shape = Circle of float | Custom of < area : float; .. >
