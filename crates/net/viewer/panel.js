export const showStatus = (room) => (document.querySelector("p").textContent = `${room.name}: tick ${room.tick}`);
