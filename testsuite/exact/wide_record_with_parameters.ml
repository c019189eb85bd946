(* An update of a wide record copies it, unless the update may change its type. *)
type ('a, 'b) wide = { only : 'a; first : 'b; second : 'b list;
  f0 : int; f1 : int; f2 : int; f3 : int; f4 : int; f5 : int; f6 : int; f7 : int; f8 : int;
  f9 : int; f10 : int; f11 : int; f12 : int; f13 : int; f14 : int; f15 : int; f16 : int; f17 : int;
  f18 : int; f19 : int; f20 : int; f21 : int; f22 : int; f23 : int; f24 : int; f25 : int; f26 : int;
  f27 : int; f28 : int; f29 : int; f30 : int; f31 : int; f32 : int; f33 : int; f34 : int; f35 : int;
  f36 : int; f37 : int; f38 : int; f39 : int; f40 : int; f41 : int; f42 : int; f43 : int; f44 : int;
  f45 : int; f46 : int; f47 : int; f48 : int; f49 : int; f50 : int; f51 : int; f52 : int; f53 : int;
  f54 : int; f55 : int; f56 : int; f57 : int; f58 : int; f59 : int; f60 : int; f61 : int; f62 : int;
  f63 : int; f64 : int; f65 : int; f66 : int; f67 : int; f68 : int; f69 : int; f70 : int; f71 : int;
  f72 : int; f73 : int; f74 : int; f75 : int; f76 : int; f77 : int; f78 : int; f79 : int; f80 : int;
  f81 : int; f82 : int; f83 : int; f84 : int; f85 : int; f86 : int; f87 : int; f88 : int; f89 : int;
  f90 : int; f91 : int; f92 : int; f93 : int; f94 : int; f95 : int; f96 : int; f97 : int; f98 : int;
  f99 : int; f100 : int; f101 : int; f102 : int; f103 : int; f104 : int; f105 : int; f106 : int;
  f107 : int; f108 : int; f109 : int; f110 : int; f111 : int; f112 : int; f113 : int; f114 : int;
  f115 : int; f116 : int; f117 : int; f118 : int; f119 : int; f120 : int; f121 : int; f122 : int;
  f123 : int; f124 : int; f125 : int; f126 : int; f127 : int; f128 : int; f129 : int; f130 : int;
  f131 : int; f132 : int; f133 : int; f134 : int; f135 : int; f136 : int; f137 : int; f138 : int;
  f139 : int; f140 : int; f141 : int; f142 : int; f143 : int; f144 : int; f145 : int; f146 : int;
  f147 : int; f148 : int; f149 : int; f150 : int; f151 : int; f152 : int; f153 : int; f154 : int;
  f155 : int; f156 : int; f157 : int; f158 : int; f159 : int; f160 : int; f161 : int; f162 : int;
  f163 : int; f164 : int; f165 : int; f166 : int; f167 : int; f168 : int; f169 : int; f170 : int;
  f171 : int; f172 : int; f173 : int; f174 : int; f175 : int; f176 : int; f177 : int; f178 : int;
  f179 : int; f180 : int; f181 : int; f182 : int; f183 : int; f184 : int; f185 : int; f186 : int;
  f187 : int; f188 : int; f189 : int; f190 : int; f191 : int; f192 : int; f193 : int; f194 : int;
  f195 : int; f196 : int; f197 : int; f198 : int; f199 : int; f200 : int; f201 : int; f202 : int;
  f203 : int; f204 : int; f205 : int; f206 : int; f207 : int; f208 : int; f209 : int; f210 : int;
  f211 : int; f212 : int; f213 : int; f214 : int; f215 : int; f216 : int; f217 : int; f218 : int;
  f219 : int; f220 : int; f221 : int; f222 : int; f223 : int; f224 : int; f225 : int; f226 : int;
  f227 : int; f228 : int; f229 : int; f230 : int; f231 : int; f232 : int; f233 : int; f234 : int;
  f235 : int; f236 : int; f237 : int; f238 : int; f239 : int; f240 : int; f241 : int; f242 : int;
  f243 : int; f244 : int; f245 : int; f246 : int; f247 : int; f248 : int; f249 : int; f250 : int;
  f251 : int; f252 : int; f253 : int; f254 : int; f255 : int; }

let make only first n = { only; first; second = [first];
  f0 = n; f1 = n; f2 = n; f3 = n; f4 = n; f5 = n; f6 = n; f7 = n; f8 = n; f9 = n; f10 = n; f11 = n;
  f12 = n; f13 = n; f14 = n; f15 = n; f16 = n; f17 = n; f18 = n; f19 = n; f20 = n; f21 = n; f22 = n;
  f23 = n; f24 = n; f25 = n; f26 = n; f27 = n; f28 = n; f29 = n; f30 = n; f31 = n; f32 = n; f33 = n;
  f34 = n; f35 = n; f36 = n; f37 = n; f38 = n; f39 = n; f40 = n; f41 = n; f42 = n; f43 = n; f44 = n;
  f45 = n; f46 = n; f47 = n; f48 = n; f49 = n; f50 = n; f51 = n; f52 = n; f53 = n; f54 = n; f55 = n;
  f56 = n; f57 = n; f58 = n; f59 = n; f60 = n; f61 = n; f62 = n; f63 = n; f64 = n; f65 = n; f66 = n;
  f67 = n; f68 = n; f69 = n; f70 = n; f71 = n; f72 = n; f73 = n; f74 = n; f75 = n; f76 = n; f77 = n;
  f78 = n; f79 = n; f80 = n; f81 = n; f82 = n; f83 = n; f84 = n; f85 = n; f86 = n; f87 = n; f88 = n;
  f89 = n; f90 = n; f91 = n; f92 = n; f93 = n; f94 = n; f95 = n; f96 = n; f97 = n; f98 = n; f99 = n;
  f100 = n; f101 = n; f102 = n; f103 = n; f104 = n; f105 = n; f106 = n; f107 = n; f108 = n;
  f109 = n; f110 = n; f111 = n; f112 = n; f113 = n; f114 = n; f115 = n; f116 = n; f117 = n;
  f118 = n; f119 = n; f120 = n; f121 = n; f122 = n; f123 = n; f124 = n; f125 = n; f126 = n;
  f127 = n; f128 = n; f129 = n; f130 = n; f131 = n; f132 = n; f133 = n; f134 = n; f135 = n;
  f136 = n; f137 = n; f138 = n; f139 = n; f140 = n; f141 = n; f142 = n; f143 = n; f144 = n;
  f145 = n; f146 = n; f147 = n; f148 = n; f149 = n; f150 = n; f151 = n; f152 = n; f153 = n;
  f154 = n; f155 = n; f156 = n; f157 = n; f158 = n; f159 = n; f160 = n; f161 = n; f162 = n;
  f163 = n; f164 = n; f165 = n; f166 = n; f167 = n; f168 = n; f169 = n; f170 = n; f171 = n;
  f172 = n; f173 = n; f174 = n; f175 = n; f176 = n; f177 = n; f178 = n; f179 = n; f180 = n;
  f181 = n; f182 = n; f183 = n; f184 = n; f185 = n; f186 = n; f187 = n; f188 = n; f189 = n;
  f190 = n; f191 = n; f192 = n; f193 = n; f194 = n; f195 = n; f196 = n; f197 = n; f198 = n;
  f199 = n; f200 = n; f201 = n; f202 = n; f203 = n; f204 = n; f205 = n; f206 = n; f207 = n;
  f208 = n; f209 = n; f210 = n; f211 = n; f212 = n; f213 = n; f214 = n; f215 = n; f216 = n;
  f217 = n; f218 = n; f219 = n; f220 = n; f221 = n; f222 = n; f223 = n; f224 = n; f225 = n;
  f226 = n; f227 = n; f228 = n; f229 = n; f230 = n; f231 = n; f232 = n; f233 = n; f234 = n;
  f235 = n; f236 = n; f237 = n; f238 = n; f239 = n; f240 = n; f241 = n; f242 = n; f243 = n;
  f244 = n; f245 = n; f246 = n; f247 = n; f248 = n; f249 = n; f250 = n; f251 = n; f252 = n;
  f253 = n; f254 = n; f255 = n; }

let set_first r first = { r with first; f7 = 7 }
let set_only r only = { r with only }

let () =
  let r = make 1 2.5 0 in
  let s = set_only (set_first r 3.5) "text" and t = set_first (make 'c' (1, 2) 9) (3, 4) in
  Printf.printf "%d %g %d\n" r.only r.first r.f7;
  Printf.printf "%s %g %g %d\n" s.only s.first (List.hd s.second) s.f7;
  Printf.printf "%c %d %d %d\n" t.only (fst t.first) (snd (List.hd t.second)) t.f255
