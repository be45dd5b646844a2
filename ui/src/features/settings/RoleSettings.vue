<script setup lang="ts">
import { computed, onMounted, useTemplateRef } from 'vue'
import { useRoute } from 'vue-router'
import type { IndexStatus, Roles } from '@/backend/protocol'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import RoleSelect from './RoleSelect.vue'
import VisionMissing from './VisionMissing.vue'

defineProps<{ roles: Roles; index: IndexStatus }>()
const { list } = useDesk().models
const route = useRoute()
const card = useTemplateRef('card')

const installed = computed(() => list.value?.installed ?? [])
const names = computed(() => installed.value.map(({ name }) => name))
// A server that does not say which of its models see leaves the choice to the user.
const seeing = computed(() => installed.value.filter(({ sees }) => sees !== false).map(({ name }) => name))

/** The model in use is the automatic one only while none is chosen. */
const automatic = (chosen: string | null, inUse: string | null) => t.value.settings.automatic(chosen ? null : inUse)

onMounted(() => route.query.show === 'roles' && card.value?.scrollIntoView({ block: 'center' }))
</script>

<template>
  <PageSection :title="t.roles.title">
    <div ref="card" class="card rows" data-test="roles">
      <RoleSelect job="document" :chosen="roles.document" :names="names" :usual="t.roles.sameAsChat" />
      <div class="stack">
        <RoleSelect job="vision" :chosen="roles.vision" :names="seeing" :usual="automatic(roles.vision, list?.vision ?? null)" />
        <VisionMissing v-if="list?.vision === null" :suggestion="list.suggested_vision" />
      </div>
      <RoleSelect job="embedding" :chosen="roles.embedding" :names="list?.embedders ?? []" :usual="automatic(roles.embedding, index.model)" />
    </div>
  </PageSection>
</template>
