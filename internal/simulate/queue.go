package simulate

import "slices"

// dequeue removes and returns the next track. It refills an empty queue first.
func (u *user) dequeue() int32 {
	if len(u.queue) == 0 {
		if u.sampleBool(0.15) {
			u.sampleActiveGenre()
		}
		u.fillQueue()
		slices.Reverse(u.queue)
		u.catalog.prefetchArtists(u.queue)
	}
	item := u.queue[len(u.queue)-1]
	u.queue = u.queue[:len(u.queue)-1]
	return item
}

func (u *user) fillQueue() {
	const minPlaylistLength = 8
	if u.sampleBool(0.6) {
		u.mode = mode(sampleWeightedIndex(u.rng, u.modeWeights[:]))
	}
	if u.mode == playlistMode && len(u.activeGenre.playlist) < minPlaylistLength || u.mode == shuffleMode && len(u.saved) < 4*minPlaylistLength {
		u.mode = sampleElement(u.rng, []mode{albumMode, artistMode, chartMode, radioMode})
	}
	switch u.mode {
	case albumMode:
		u.enqueueAlbum()
	case playlistMode:
		u.enqueuePlaylist()
	case shuffleMode:
		u.enqueueSavedTracks()
	case manualMode:
		u.enqueueManualTracks()
	case artistMode:
		u.enqueueArtist()
	case chartMode:
		u.enqueueChart()
	default:
		u.enqueueRadio()
	}
}

// sampleRunLength returns the number of tracks before the user refills the queue.
func (u *user) sampleRunLength(mean float64) int32 { return 1 + int32(mean*u.rng.ExpFloat64()) }

func (u *user) shuffleQueue(probability float64) {
	if u.sampleBool(probability) {
		u.rng.Shuffle(len(u.queue), func(i, j int) { u.queue[i], u.queue[j] = u.queue[j], u.queue[i] })
	}
}

func (u *user) truncateQueue(mean float64) {
	u.queue = u.queue[:min(len(u.queue), int(u.sampleRunLength(mean)))]
}

// selectArtist returns a previously played artist or, depending on exploreRate,
// a similar artist or any artist of the active genre.
func (u *user) selectArtist(exploreRate float64) int32 {
	c, affinity := u.catalog, u.activeGenre
	if len(affinity.tracks) == 0 || u.sampleBool(exploreRate/2) {
		return c.sampleArtist(affinity.genre, u.rng.Float64())
	}
	playedArtist := c.getArtist(affinity.tracks.sample(u.rng, u.recencyExponent))
	if u.sampleBool(exploreRate / 2) {
		return c.getSimilarArtist(playedArtist, toLongTailRank(u.rng.Float64(), 12))
	}
	return playedArtist
}

func (u *user) enqueueAlbum() {
	c, affinity := u.catalog, u.activeGenre
	var chosen int32
	if len(affinity.albums) == 0 || u.sampleBool(u.exploreRate+1/float64(1+len(affinity.albums))) {
		albums := c.artists[u.selectArtist(0.8)].albums
		chosen = albums.first + u.rng.Int32N(albums.len())
	} else {
		chosen = affinity.albums.sample(u.rng, u.recencyExponent)
	}
	affinity.albums.add(chosen)
	tracks := c.albums[chosen].tracks
	if u.sampleBool(0.15) {
		tracks.first += u.rng.Int32N(tracks.len())
	}
	// Players continue with the artist's next album.
	if u.sampleBool(0.2) {
		tracks.end = c.artists[c.albums[chosen].artist].tracks.end
	}
	for item := tracks.first; item < tracks.end; item++ {
		u.queue = append(u.queue, item)
	}
	u.shuffleQueue(u.shuffleRate / 4)
	u.truncateQueue(20)
}

func (u *user) enqueuePlaylist() {
	playlist := u.activeGenre.playlist
	if u.sampleBool(0.6) {
		playlist = playlist[len(playlist)-1-int(u.rng.Float64()*u.rng.Float64()*float64(len(playlist))):]
	}
	u.queue = append(u.queue, playlist...)
	u.shuffleQueue(u.shuffleRate)
	u.truncateQueue(20)
}

func (u *user) enqueueSavedTracks() {
	for range u.sampleRunLength(15) {
		if item := recencyBuffer(u.saved).sample(u.rng, 1.3); !slices.Contains(u.queue, item) {
			u.queue = append(u.queue, item)
		}
	}
}

func (u *user) enqueueManualTracks() {
	affinity := u.activeGenre
	for range u.sampleRunLength(3) {
		var item int32
		if len(affinity.tracks) == 0 || u.sampleBool(u.exploreRate+1/float64(1+len(affinity.tracks))) {
			item = u.catalog.getTopTrack(u.selectArtist(0.7), toLongTailRank(u.rng.Float64(), 12))
		} else {
			item = affinity.tracks.sample(u.rng, u.recencyExponent)
		}
		if !slices.Contains(u.queue, item) {
			u.queue = append(u.queue, item)
		}
	}
}

func (u *user) enqueueArtist() {
	chosen := u.selectArtist(2 * u.exploreRate)
	for rank := range min(u.sampleRunLength(14), u.catalog.artists[chosen].tracks.len()) {
		u.queue = append(u.queue, u.catalog.getTopTrack(chosen, rank))
	}
	u.shuffleQueue(u.shuffleRate)
	u.truncateQueue(10)
}

func (u *user) enqueueChart() {
	// Each user has one default chart per genre, and sometimes explores the others.
	chartCount := int32(2 + len(u.catalog.artists)/u.catalog.genreCount/20)
	chartID := u.id % chartCount
	if u.sampleBool(u.exploreRate) {
		chartID = toLongTailRank(u.rng.Float64(), chartCount)
	}
	u.queue = append(u.queue, u.catalog.getChart(u.activeGenre.genre, chartID)...)
	u.shuffleQueue(u.shuffleRate)
	u.truncateQueue(12)
}

func (u *user) enqueueRadio() {
	seedArtist := u.selectArtist(u.exploreRate)
	for range u.sampleRunLength(8) {
		similar := u.catalog.getSimilarArtist(seedArtist, toLongTailRank(u.rng.Float64(), 20))
		if item := u.catalog.getTopTrack(similar, toLongTailRank(u.rng.Float64(), 8)); !slices.Contains(u.queue, item) {
			u.queue = append(u.queue, item)
		}
		if u.sampleBool(0.15) {
			seedArtist = similar
		}
	}
}
