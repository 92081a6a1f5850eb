// Node's functions take arguments of many shapes, and check them as they run.
type Fn = (this: any, ...given: any[]) => any;
type Methods = Record<PropertyKey, Fn>;
