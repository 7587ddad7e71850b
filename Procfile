prana: antahkarana prana
sense: antahkarana worker sense
attend: antahkarana worker attend
align: antahkarana worker align
decide: antahkarana worker decide
guard: antahkarana worker guard
learn: antahkarana worker learn
reflect: antahkarana worker reflect
advice: antahkarana advice
subconscious: antahkarana subconscious
beat: antahkarana beat
courier: antahkarana courier
web: antahkarana serve
flower: antahkarana flower
