// Reaches much of Duktape, errors and their cold paths included, and prints only what is the same
// in every run.

function tree(depth) {
    return depth === 0 ? {} : {left: tree(depth - 1), right: tree(depth - 1)};
}
function count(node) {
    return node.left ? 1 + count(node.left) + count(node.right) : 1;
}
print("nodes", count(tree(11)));

var numbers = [];
for (var index = 0; index < 500; index++) {
    numbers.push(index * 7919 % 1009);
}
numbers.sort(function (left, right) { return left - right; });
print(numbers.slice(0, 8), numbers.reduce(function (sum, number) { return sum + number; }));

print(Math.pow(2, 0.5).toFixed(10), Math.atan2(1, 2).toPrecision(7), 1e21, 0.1 + 0.2,
      (255.5).toString(16), parseFloat("1.5e-7"), -7 % 3, 1 << 31, -1 >>> 28);
print("swift owl heron".replace(/(\w)(\w*)/g, function (all, first, rest) {
    return first.toUpperCase() + rest;
}), /^(a|ab)+?(c{2,3})(?=d)/.exec("aabccd"), encodeURIComponent("\u00e9 \u20ac"));
print(JSON.stringify(JSON.parse('{"a":[1,2.5,null,"\\u0041"],"b":{"c":true}}'), null, 1));
print(new Date(Date.UTC(2001, 1, 3, 4, 5, 6)).toISOString(), Date.parse("1999-12-31T00:00:00Z"));

var view = new DataView(new ArrayBuffer(8));
view.setFloat64(0, Math.PI);
print(Duktape.enc("hex", new Uint8Array(view.buffer)), Duktape.enc("base64", "kestrel"),
      CBOR.decode(CBOR.encode({list: [1, "two"]})).list);
print(new Proxy({}, {get: function (target, key) { return key + "!"; }}).wren);

var squares = new Duktape.Thread(function (number) {
    for (;;) {
        number = Duktape.Thread.yield(number * number);
    }
});
print(Duktape.Thread.resume(squares, 3), Duktape.Thread.resume(squares, 12));

[
    "null.field", "missing()", "(", "new Array(-1)", "JSON.parse('{')", "new RegExp('(')",
    "decodeURIComponent('%')", "'use strict'; Object.freeze([1])[0] = 2", "(1).toFixed(200)",
    "(function deeper() { return 1 + deeper(); })()", "throw new EvalError('thrown')"
].forEach(function (source) {
    try {
        eval(source);
        print("no error from", source);
    } catch (error) {
        print(error.name, error.message);
    }
});

(function () {
    var cycle = {};
    cycle.self = cycle;
    Duktape.fin(cycle, function () { print("finalised"); });
    cycle = null;
})();
Duktape.gc();
print("finished");
