/** Kinds nest, so this also answers a request for `source.fixAll`. */
export const fixAllKind = 'source.fixAll.yurt';
