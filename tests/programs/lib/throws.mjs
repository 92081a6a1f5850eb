throw Object.assign(new Error('no'), { code: 'THROWN' });
