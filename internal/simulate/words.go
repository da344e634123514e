package simulate

import "strings"

var (
	adjectives = strings.Fields(`Amber Ancient Bitter Blue Borrowed Bright Broken Burning Careful Cold Copper Crooked
		Distant Early Easy Electric Empty Endless Faded Foreign Gentle Glass Golden Green Heavy Hidden Hollow Honest
		Idle Last Late Little Lonely Lost Low Lucky Midnight Narrow Neon Northern Open Pale Paper Patient Plastic
		Quiet Restless Rusty Scarlet Second Secret Silver Sleepless Slow Small Soft Southern Strange Sudden Sunday
		Tender Velvet Violet Wandering Warm Wild Winter Wooden Yellow Young`)
	nouns = strings.Fields(`Anchor Arcade Arrow Avenue Balloon Bell Bicycle Bird Bridge Camera Candle Canyon Carnival
		Cinema Cloud Comet Crow Desert Diamond Door Dream Ember Engine Feather Fever Field Fire Flower Forest Fountain
		Garden Ghost Glacier Harbour Heart Heron Highway Horizon Horse Hotel Island Kite Ladder Lantern Letter
		Lighthouse Machine Magnet Map Meadow Mirror Moon Morning Moth Mountain Ocean Orchard Otter Parade Photograph
		Pilot Planet Radio Raven River Road Room Sailor Satellite Season Shadow Signal Sparrow Station Stone Storm
		Stranger Street Summer Telephone Tide Tiger Tower Train Valley Wave Window Wire`)
	verbs = strings.Fields(`Bury Call Carry Catch Chase Count Cross Find Follow Forget Hold Keep Leave Light Meet Mend
		Name Paint Remember Save Steal Trust Wake Watch`)
	connectives = strings.Split("of the,in the,on the,for the,under the,after the,and the,beyond the", ",")
	ensembles   = strings.Fields(`Club Choir Collective Orchestra Quartet Society Trio Union`)
	syllables   = strings.Fields(`a al an ba bel ca cor da del do el en fa fen ga hal i is jo ka ki la len li lo lu ma mer
		mi mo na né ni no o or pa ra ren ri ro sa sel si sol ta tor u va vel vi ya ze zu ø`)

	genres = strings.Split("glasswave,harbour folk,dust blues,lantern jazz,tidal house,attic pop,iron gospel,moss ambient,"+
		"night-bus soul,kite punk,salt disco,orchard country,tram hop,ember metal,paper techno,rain bossa,"+
		"canyon rock,clockwork funk,frost choral,velvet dub,arcade garage,monsoon brass,parlour strings,comet trance", ",")
	scenes = strings.Fields(`deep coastal lo-fi northern cosmic vintage`)
	moods  = strings.Fields(`calm dreamy upbeat melancholy driving warm dark playful instrumental acoustic`)
)

// A language has two word lists. Any word of first agrees grammatically with any word of second.
type language struct {
	first, second []string
	separator     string
}

var languages = []language{
	{strings.Fields("青い 遠い 静かな 真夜中の 夏の 硝子の 最後の 小さな 雨の 白い"),
		strings.Fields("灯台 列車 手紙 海 月 庭 街 ラジオ 花火 風"), ""},
	{strings.Fields("Тихий Северный Ночной Белый Последний Дальний Летний Старый Синий Новый"),
		strings.Fields("ветер маяк поезд город берег сад дождь мост сигнал свет"), " "},
	{strings.Fields("푸른 조용한 마지막 작은 하얀 새벽 여름 겨울 낯선 느린"),
		strings.Fields("바다 기차 편지 정원 거리 등대 바람 노래 하늘 파도"), " "},
	{strings.Fields("Μικρό Παλιό Λευκό Κρυφό Γαλάζιο Τελευταίο Ήσυχο Χρυσό Άδειο Μακρινό"),
		strings.Fields("κύμα φεγγάρι λιμάνι τρένο νησί όνειρο γράμμα αστέρι ταξίδι φως"), " "},
	{strings.Fields("صوت ضوء طريق باب ظل سر لون حلم قلب نجم"),
		strings.Fields("البحر الليل المطر القمر الصباح المدينة الريح الصحراء النهر الشتاء"), " "},
}
