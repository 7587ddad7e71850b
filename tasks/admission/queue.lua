-- Prana's queue. Postgres can rebuild all of it. A lower rank runs sooner.
--
-- A run's rank is the time when it was queued, less its priority's head start, so waiting raises
-- a run as surely as priority does. A realm that has just been served goes behind the others.
-- Here, all the realms of a tenant count as one.
--
--   realm:<r>   sorted set   "<r>:<run id>" by rank; <r> is a hash of the realm's name
--   turns       sorted set   the realms that have runs, by the rank of their turn
--   urgent      sorted set   the urgent runs again, for the places that are kept for them
--   spent:<r>   counter      the realm's runs in this minute, under a rate budget
--   resting     sorted set   the realms that have used their budget, by when it returns
--   wake        list         one token, which tells Prana that something was offered
--   expecting   string       set while an app's transaction that holds a run may still be open

local prefix, command = ARGV[1], ARGV[2]
local turns, urgent, resting = prefix .. 'turns', prefix .. 'urgent', prefix .. 'resting'

local function runs_of(realm)
  return prefix .. 'realm:' .. realm
end

local function realm_of(run)
  return string.match(run, '^[^:]+')
end

local function is_resting(realm)
  return redis.call('ZSCORE', resting, realm)
end

local function wake()
  redis.call('LPUSH', prefix .. 'wake', 1)
  redis.call('LTRIM', prefix .. 'wake', 0, 0)
end

-- offer <run> <rank> <is urgent> ...
local function offer()
  for n = 3, #ARGV, 3 do
    local run, rank = ARGV[n], ARGV[n + 1]
    local realm = realm_of(run)
    if redis.call('ZADD', runs_of(realm), 'NX', rank, run) == 1 then
      if ARGV[n + 2] == '1' then redis.call('ZADD', urgent, rank, run) end
      -- Only a new head moves a realm's turn, or a flood would keep its realm in front.
      local leads = redis.call('ZRANK', runs_of(realm), run) == 0
      if leads and not is_resting(realm) then redis.call('ZADD', turns, 'LT', rank, realm) end
    end
    -- A Redis that is short of memory can evict any one key, so no key vouches for another.
    if not is_resting(realm) then redis.call('ZADD', turns, 'NX', rank, realm) end
  end
  wake()
end

-- expect <seconds>
local function expect()
  if not redis.call('SET', prefix .. 'expecting', 1, 'EX', ARGV[3], 'GET') then wake() end
end

local function line_up(realm, earliest)
  local head = redis.call('ZRANGE', runs_of(realm), 0, 0, 'WITHSCORES')
  if head[1] then
    redis.call('ZADD', turns, math.max(tonumber(head[2]), earliest), realm)
  else
    redis.call('ZREM', turns, realm)
  end
end

local function next_run(urgent_only, is_full)
  for _, realm in ipairs(urgent_only and {} or redis.call('ZRANGE', turns, 0, #ARGV - 6)) do
    local run = redis.call('ZRANGE', runs_of(realm), 0, 0)[1]
    if not run then
      redis.call('ZREM', turns, realm)
      return next_run(urgent_only, is_full)
    end
    if not is_full[realm] then return run end
  end
  for _, run in ipairs(redis.call('ZRANGE', urgent, 0, 99)) do
    if not is_resting(realm_of(run)) then return run end
  end
end

-- take <places for any run> <places in all> <an ordinary run's head start> <runs a minute>
--      <a realm that has its share of the places> ...
local function take()
  local open, places, head_start, rate = unpack(ARGV, 3, 6)
  local is_full = {}
  for n = 7, #ARGV do is_full[ARGV[n]] = true end
  local clock = redis.call('TIME')
  local now, taken = clock[1] + clock[2] / 1e6, {}
  for _, realm in ipairs(redis.call('ZRANGEBYSCORE', resting, 0, tonumber(rate) > 0 and now or '+inf')) do
    redis.call('ZREM', resting, realm)
    line_up(realm, 0)
  end
  while #taken < tonumber(places) do
    local run = next_run(#taken >= tonumber(open), is_full)
    if not run then break end
    local realm = realm_of(run)
    redis.call('ZREM', runs_of(realm), run)
    redis.call('ZREM', urgent, run)
    table.insert(taken, string.sub(run, #realm + 2))
    line_up(realm, now - head_start + #taken * 1e-4)
    if tonumber(rate) > 0 then
      local spent = prefix .. 'spent:' .. realm
      local count = redis.call('INCR', spent)
      if count == 1 then redis.call('EXPIRE', spent, 60) end
      if count >= tonumber(rate) then
        redis.call('ZREM', turns, realm)
        redis.call('ZADD', resting, now + redis.call('PTTL', spent) / 1000, realm)
      end
    end
  end
  return taken
end

return ({offer = offer, expect = expect, take = take})[command]()
