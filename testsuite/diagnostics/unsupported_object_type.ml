type shape = < area : float >
