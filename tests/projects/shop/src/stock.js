// 库存
exports.reserve = async function reserve(count) {
  await new Promise((resolve) => setTimeout(resolve, 1));
  console.log('reserved', count);
  return count;
};
