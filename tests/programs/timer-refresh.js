const timer = setTimeout(() => console.log('refreshed'), 60);
setTimeout(() => timer.refresh(), 40);
setTimeout(() => console.log('between'), 80);
