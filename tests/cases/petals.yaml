telescope: {pupil: petals.fits.gz}
sensor: {lenslets: 24}
loop: {rate_hz: 500, frames: 600}
science: {image_every: 0}
