require('./stock.js').reserve(process.env.SHOP);
