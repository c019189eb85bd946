#!/usr/bin/env mlc
(* дв ├й *)	let n = 1 )